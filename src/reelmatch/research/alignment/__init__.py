"""NeuMATCH for researchers: data sets, training, metrics and the tables of Dogan et al. (2018)."""
