import pytest

import workstation


@pytest.mark.usefixtures("quick_keys")
def test_a_weak_passphrase_is_remarked_on_when_it_is_chosen_and_still_works(tmp_path, caplog):
    for _ in range(2):
        workstation.open_desk(tmp_path / "weak.db", "1234").close()
    workstation.open_desk(tmp_path / "strong.db", "lantern orbit pebble quarry walnut").close()
    [remark] = caplog.messages
    assert "passphrase" in remark and "1234" not in remark
