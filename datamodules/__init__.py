"""File formats, the corpus catalogue, splits and the LightningDataModule."""
