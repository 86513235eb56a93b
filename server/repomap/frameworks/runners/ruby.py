"""RSpec, and Minitest or test-unit with or without Rails."""

import re
from collections.abc import Iterator

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above, nearest_folder, operand, text_in
from repomap.languages.workspace import join

_EXCLUDED_TAG = re.compile(r"(?:--tag|-t)[ =]~(\w+)|filter_run_excluding[ (]+:?(\w+)(?:: *:(\w+))?")


def launches(project: Project, path: str) -> Iterator[Launch]:
    folder = nearest_folder(project, path, ".rspec", "Gemfile", "*.gemspec", "Rakefile") or ""
    bundler = ("bundle", "exec") * (nearest_folder(project, path, "Gemfile") is not None)
    text, file = project.text(path), (operand(path, folder),)
    gems = "".join(map(project.text, files_above(project, path, "Gemfile", "*.gemspec")))
    helpers = "".join(
        text_in(project, folder, name) for name in (".rspec", "spec/spec_helper.rb", "spec/rails_helper.rb")
    )
    if "RSpec" in text or (path.endswith("_spec.rb") and "minitest/" not in text + helpers):
        yield Launch("RSpec", folder, (*bundler, "rspec"), file)
        for option, name, value in _EXCLUDED_TAG.findall(helpers):
            if re.search(rf":{option or name}\b|\b{option or name}:", text):
                yield Launch(
                    "RSpec", folder, (*bundler, "rspec", f"--tag={option or name}{f':{value}' * bool(value)}"), file
                )
    elif join(folder, "bin/rails") in project.files:
        yield Launch("Rails", folder, ("bin/rails", "test"), file)
    else:
        # Without the library's autorun, a file only defines its tests.
        is_test_unit = "Test::Unit" in text or ("test-unit" in gems and "minitest" not in gems + text.lower())
        name, library = ("test-unit", "test/unit") if is_test_unit else ("Minitest", "minitest/autorun")
        yield Launch(name, folder, (*bundler, "ruby", "-Ilib:test:spec", f"-r{library}"), file, batch=path)
