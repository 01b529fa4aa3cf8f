"""From raw text to tokens, sentences and trees."""
