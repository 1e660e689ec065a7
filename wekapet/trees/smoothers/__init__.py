"""The ways to turn a tree's class counts into probabilities."""
