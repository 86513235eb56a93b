"""`dotnet test` for VSTest, and `dotnet run` for Microsoft.Testing.Platform."""

import re
from collections.abc import Iterator, Sequence

from repomap.frameworks.model import Project
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import concrete_classes, files_above, operand
from repomap.languages.workspace import folder_of

# There the filter options differ with the framework and the SDK, but every test project is a program.
_TESTING_PLATFORM = re.compile(
    r'Include="(?:TUnit(?:\.Engine)?|xunit\.v3[\w.-]*)"|Sdk="MSTest\.Sdk|"runner": *"Microsoft\.Testing\.Platform"'
    r"|<(?:EnableMSTestRunner|EnableNUnitRunner|UseMicrosoftTestingPlatformRunner)>true",
    re.IGNORECASE,
)


def launches(project: Project, path: str) -> Iterator[Launch]:
    if manifest := next(files_above(project, path, "*[Tt]est*.csproj", "*.csproj"), None):
        folder = folder_of(manifest)
        shared = files_above(project, manifest, "Directory.Build.props", "Directory.Build.targets", "global.json")
        text, name = "".join(map(project.text, (manifest, *shared))), operand(manifest, folder)
        if _TESTING_PLATFORM.search(text):
            frameworks = re.findall(r"<TargetFrameworks>\s*(net[\w.-]+)", text)[:1]
            yield Launch(
                "dotnet", folder, ("dotnet", "run", "--project", name, *(f"--framework={e}" for e in frameworks))
            )
        else:
            yield Launch("dotnet", folder, ("dotnet", "test", name), concrete_classes(project, path), _filter)


def _filter(classes: list[str]) -> Sequence[str]:
    return ["--filter", "|".join(f"FullyQualifiedName~{name}" for name in classes)]
