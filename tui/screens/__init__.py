"""What fills the terminal: a document, a folder, the tutorial or an adjudication."""
