import hyperred


def test_each_stage_says_what_a_user_would_count(world):
    world.laureates(1)
    lines = []
    hyperred.build(**world.write(), workers=1, verify="none", progress=lines.append)
    said = {line.split()[0]: line.rpartition("  ")[2] for line in lines}
    assert said["wikipedia"] == "1 document, 0 redirects"
    assert said["align"] == "1 aligned fact"
    assert said["select"] == "1 fact kept"
    assert all(words[0].isdigit() and "_" not in words for words in said.values())
