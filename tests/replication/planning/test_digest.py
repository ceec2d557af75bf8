from scorematch.replication.planning import digest

FIT = ["scorematch.replication.stages.fit"]


def test_a_fit_depends_on_the_model_and_method_that_it_names():
    found = digest.dependencies(FIT, {"model": {"name": "ica"}, "method": "sm"})
    assert {"scorematch.models.ica", "scorematch.methods.sm", "scorematch.solver", "numpy"} <= found
    assert not {"scorematch.models.rbm", "scorematch.methods.rm", "matplotlib"} & found


def test_a_new_version_of_a_library_changes_the_digest(monkeypatch):
    before = digest.code_digest(FIT)
    monkeypatch.setattr(digest, "version_of", lambda library: "0.0")
    assert digest.code_digest(FIT) != before


def test_adding_changing_or_removing_a_file_changes_its_folders_digest(tmp_path):
    (tmp_path / "a.png").write_text("one")
    seen = [digest.files_digest(tmp_path)]
    (tmp_path / "b.png").write_text("two")
    seen.append(digest.files_digest(tmp_path))
    (tmp_path / "b.png").write_text("three")
    seen.append(digest.files_digest(tmp_path))
    (tmp_path / "a.png").unlink()
    seen.append(digest.files_digest(tmp_path))
    assert len(set(seen)) == 4
    assert digest.files_digest(tmp_path) == seen[-1]
