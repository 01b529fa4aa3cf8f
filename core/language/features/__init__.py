"""What is known of each mention and of each link."""
