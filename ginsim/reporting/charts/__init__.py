"""The report's charts. Each function takes a summary or a table, and returns a StyledFigure."""
