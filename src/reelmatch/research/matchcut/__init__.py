"""Learn to score match cuts: labelled pairs, the two experiments of Chen et al., and their tables."""
