"""What panes, dialogs and actions share: the cursor, a folder's entries, the message line."""
