"""NeuMATCH (Dogan et al. 2018) without PyTorch: its actions, its oracle, its network and decoding."""
