"""From trees to normal forms, with the conditions under which they are defined."""
