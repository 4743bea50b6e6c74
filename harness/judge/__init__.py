"""What is right, as pure logic over data. No code here is shared with a solver."""
