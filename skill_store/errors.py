"""What the skill store refuses."""


class SkillError(ValueError):
    pass


class Unseen(SkillError):
    """The skill changed after the writer read it."""
