import json

from PIL import Image


def test_an_export_with_chosen_rois_and_its_keypoints_back(operator, hand_file, tmp_path):
    operator.admit("0001")
    operator.drop(hand_file(1))
    operator.press("Ctrl+N")
    operator.press("Ctrl+3")
    operator.press("Ctrl+E")
    operator.face_dialog()
    operator.enter(str(tmp_path))
    dialog = operator.face_dialog()
    operator.type("40")
    dialog.colour.setFocus()
    operator.press("Space")
    operator.fill(dialog.shares, "80/30")
    operator.press("Return")
    assert "add up to 100" in dialog.problem.text() and not list(tmp_path.glob("crease-annotations-*"))
    operator.fill(dialog.shares, "80/20")
    operator.press("Return")
    operator.face(operator.window)
    [folder] = tmp_path.glob("crease-annotations-*")
    with Image.open(next(folder.glob("rois/*"))) as roi:
        assert (roi.size, roi.mode) == ((40, 40), "RGB")

    coco = json.loads((path := folder / "coco-train.json").read_text())
    operator.drop(path)
    assert "changed: 0. Already here: 1" in operator.page.transfers.status.text()
    coco["annotations"][0]["keypoints"][4] -= 12
    path.write_text(json.dumps(coco))
    operator.drop(path)
    assert "changed: 1" in operator.page.transfers.status.text()
