"""Makes the data for the models in mio_cua/vision/models, and trains them. See README.md here."""
