"""Association rules: baskets are encoded, mined level by level, pruned and put to use."""
