"""Team play, after the Tactical Agent Personality papers. The learners know no game, and work with any actions."""
