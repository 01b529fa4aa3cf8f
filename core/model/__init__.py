"""The neural model at run time: its folders, its encoder and its heads."""
