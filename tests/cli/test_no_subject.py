from pathlib import Path


def test_pictures_with_no_subject_are_stored_only_when_asked_for(crease):
    Path("list.csv").write_text("file,subject\n001_0.png,\n")
    call = "import", "list.csv", "--consent", "study"
    refused = crease(*call, status=1)
    assert "The row has no subject" in refused.stderr
    kept = crease(*call, "--keep-unnamed")
    assert "Stored with no subject: 1." in kept.stdout
    assert "1 were stored before" in crease(*call, "--subject-from", "none").stdout
