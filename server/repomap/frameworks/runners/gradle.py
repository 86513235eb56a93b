"""Gradle, also for Android and Kotlin Multiplatform."""

import re
from collections.abc import Sequence

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import concrete_classes, files_above, files_in, nearest_folder, relative
from repomap.languages.workspace import folder_of, join

_ANDROID = re.compile(r"com\.android\.|plugins\.android|^\s*android\s*\{", re.MULTILINE)
_TEST_TASK = re.compile(
    r"""(?:register|create)(?:<(?:Test|JvmTestSuite)>\(["'](\w+)|\(["'](\w+)["'], *(?:Test|JvmTestSuite)\b)"""
    r"|(\w+)(?:\((?:type: *Test|JvmTestSuite)\)| by (?:tasks\.)?(?:registering|creating)\((?:Test|JvmTestSuite)\b)"
)


def gradle_launch(project: Project, path: str, build: str) -> Launch:
    top = nearest_folder(project, path, "settings.gradle*")
    top = folder_of(build) if top is None else top
    layout = re.match(r"(?:(.*?)/)??src/(\w+)/", relative(path, folder_of(build)))
    module, source_set = (join(folder_of(build), layout[1] or ""), layout[2]) if layout else (folder_of(build), "test")
    script = "".join(map(project.text, files_in(project, module, "build.gradle*")))
    tasks, takes_filter = _tasks(project, path, script, source_set)

    wrapper = next(files_above(project, join(top, "_"), "gradlew"), None)
    program = [f"./{relative(wrapper, top)}" if wrapper else "gradle"]
    settings = "".join(map(project.text, files_in(project, top, "settings.gradle*")))
    name = relative(module, top).replace("/", ":")
    if module == top:  # without the colon, the task would also run in the subprojects, and fail to find the tests
        program += (f":{task}" for task in tasks)
    elif re.search(rf"""["']:?{re.escape(name)}["']""", settings) and "projectDir" not in settings:
        program += (f":{name}:{task}" for task in tasks)
    else:
        program += [f"--project-dir={relative(module, top)}", *tasks]

    classes = concrete_classes(project, path)
    if tasks == ["connectedAndroidTest"]:
        package = re.search(r"(?m)^package ([\w.]+)", project.text(path))
        names = tuple(f"{package[1]}.{each}" for each in classes) if package else ()
        return Launch("Gradle", top, tuple(program), names, _for_devices)
    # A pattern is matched against the simple name only if it starts with a capital.
    patterns = tuple(f"--tests={'*' * (not each[0].isupper())}{each}" for each in classes if takes_filter)
    return Launch("Gradle", top, tuple(program), patterns)


def _for_devices(classes: list[str]) -> Sequence[str]:
    return [f"-Pandroid.testInstrumentationRunnerArguments.class={','.join(classes)}"]


def _tasks(project: Project, path: str, script: str, source_set: str) -> tuple[list[str], bool]:
    """Return the tasks that run a source set, and whether they take `--tests`."""
    if source_set.startswith("android") and not re.search("Unit|Host", source_set):
        return ["connectedAndroidTest"], False
    if re.search(r"(?i)multiplatform", script) or source_set == "commonTest":
        return (["jvmTest"], True) if source_set == "jvmTest" else (["allTests"], False)
    module_files = path.rpartition("src/")[0]
    if _ANDROID.search(script) or f"{module_files}src/main/AndroidManifest.xml" in project.files:
        # Flavours, which a plugin of the project may add, give each variant's task another name.
        is_plain = source_set == "test" and "com.android." in script and "productFlavors" not in script
        return (["testDebugUnitTest"], True) if is_plain else (["test"], False)
    scripts = "".join(map(project.text, files_above(project, path, "*.gradle", "*.gradle.kts")))
    declared = list(dict.fromkeys("".join(names) for names in _TEST_TASK.findall(scripts)))
    own = [each for each in declared if each in script]
    if source_set == "test":  # a task of its own may have been given some of these tests
        is_split = own and re.search(r"\bexclude(?:Tags|TestsMatching|Categories)?\b *\(? *[\"']", script)
        return (["test", *own], False) if is_split else (["test"], True)
    if source_set in declared or (not declared and source_set.endswith("Test")):
        return [source_set], True
    return ["check", *own], False
