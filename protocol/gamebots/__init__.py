"""GameBots, the text protocol of Unreal Tournament 2004 and 3: lines, typed records, and the session."""
