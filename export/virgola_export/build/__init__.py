"""One command from a recipe to a model folder that is ready to ship."""
