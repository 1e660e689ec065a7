"""Rule lists and linear models, held as arrays. With trees, they are the three shapes of model."""
