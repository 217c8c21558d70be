"""`--paraphrase`: the guards on the model's own words, and how they are printed."""
