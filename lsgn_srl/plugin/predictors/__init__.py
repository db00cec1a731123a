"""AllenNLP's predictor."""
