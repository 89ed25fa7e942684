"""The phrases about a finding that several formats share. None of them is escaped."""

from lase_validate.checking.findings import Finding
from lase_validate.checking.problems import ReportedProblem
from lase_validate.reports.fixes import describe_fix


def standing(level: str, status: str) -> str:
    """`error`, or `dismissed error`."""
    return level if status == "open" else f"{status} {level}"


def chance(confidence: float) -> str:
    """`97%`. It is rounded down, and never reads as certain."""
    return f"{min(99, int(100 * confidence + 1e-9))}%"


def best_fix(finding: Finding) -> str:
    return describe_fix(finding.fixes[0], finding.sentence) if finding.fixes else ""


def messages(problem: ReportedProblem) -> list[str]:
    return list(dict.fromkeys(finding.message or finding.rule for finding in problem.findings))


def problem_advice(problem: ReportedProblem) -> list[str]:
    """With the problem's best fix, and the reason of a finding that puts it first."""
    best = tuple(problem.fixes[:1])
    leader = next((f for f in problem.findings if f.fixes[:1] == best), problem.first)
    return advice(leader._replace(fixes=best))


def advice(finding: Finding) -> list[str]:
    """What follows the message where there is little room: the reason, the best fix, the place."""
    parts = {
        "Why": finding.reason,
        "Fix": best_fix(finding),
        "Sentence": finding.sentence.sent_id,
    }
    return [f"{label}: {text}" for label, text in parts.items() if text]
