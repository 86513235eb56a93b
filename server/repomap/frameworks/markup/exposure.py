"""What a file exposes to templates, by the rules of every framework."""

from repomap.frameworks.markup import angular_classes, helpers, nuxt, razor, vue
from repomap.frameworks.markup.model import Exposed
from repomap.frameworks.model import Project
from repomap.languages.rules import rules_of

_RULES = {
    "javascript": (angular_classes.exposed_by, nuxt.exposed_by, vue.exposed_by),
    "csharp": (razor.exposed_by,),
    "python": (helpers.exposed_by,),
    "ruby": (helpers.exposed_by,),
}


def exposed_by(project: Project, path: str) -> list[Exposed]:
    family = "csharp" if path.endswith(".csproj") else rules_of(project.files[path].language).family
    rules = _RULES.get(family, ())
    return list(dict.fromkeys(each for rule in rules for each in rule(project, path)))
