"""Where unseen enemies are believed to be, and where fights are won and lost."""
