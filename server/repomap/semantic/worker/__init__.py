"""The process that holds the models and Chroma: one for each cache folder."""
