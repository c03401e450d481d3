"""Local methods: the dimension of the tangent space, read from neighborhoods."""
