"""Move a user's edits of a dataset card, which version 2 allowed anywhere, into the section that is the user's."""

from difflib import SequenceMatcher

from hyperred_build.dataset import card
from hyperred_build.engine.folder import BuildFolder

GENERATED_CARD = "generated-card.md"
"""Where version 2 kept the card as it was before any edit."""


def move_edits_into_own_section(folder: BuildFolder, aside: BuildFolder) -> None:
    """Write the card as it was generated, followed by the lines that the user added or changed."""
    generated_path, edited_path = folder.root / GENERATED_CARD, card.path_of(folder)
    if not (generated_path.is_file() and edited_path.is_file()):
        return
    generated = card.read_text(generated_path)
    generated_lines, edited_lines = generated.splitlines(), card.read_text(edited_path).splitlines()
    matcher = SequenceMatcher(None, generated_lines, edited_lines, autojunk=False)
    passages, is_only_added_to = [], True
    for operation, generated_start, _, start, stop in matcher.get_opcodes():
        if operation == "equal":
            continue
        passage = "\n".join(edited_lines[start:stop]).strip("\n")
        is_metadata = "---" in generated_lines[generated_start:]
        if passage:
            passages.append(f"```yaml\n{passage}\n```" if is_metadata else passage)
        if operation != "insert" or is_metadata:
            is_only_added_to = False
    if not is_only_added_to:
        card.keep_edited_copy(folder, aside)
    aside.dataset.mkdir(exist_ok=True)
    card.write_parts(aside, generated, own="".join(f"\n{passage}\n" for passage in passages))
