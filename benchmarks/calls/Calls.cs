// Print what Roslyn says that each call calls; see truth.py. The project is one compilation, without its packages.
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = args[0];
var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories)
    .Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), options, Path.GetRelativePath(root, file)))
    .ToList();
var implicitUsings = new[] { "", ".Collections.Generic", ".IO", ".Linq", ".Threading", ".Threading.Tasks" }
    .Select(name => CSharpSyntaxTree.ParseText($"global using System{name};", options));
var libraries = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(Path.PathSeparator)
    .Select(file => MetadataReference.CreateFromFile(file));
var compilation = CSharpCompilation.Create("Project", trees.Concat(implicitUsings), libraries);

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var call in tree.GetRoot().DescendantNodes().OfType<InvocationExpressionSyntax>())
    {
        var name = call.Expression switch
        {
            MemberAccessExpressionSyntax member => member.Name,
            MemberBindingExpressionSyntax member => member.Name,
            var other => other as SimpleNameSyntax,
        };
        if (name is not null && model.GetSymbolInfo(call).Symbol is IMethodSymbol method)
        {
            var (site, home) = (name.Identifier.GetLocation().GetLineSpan(), method.Locations.FirstOrDefault()?.GetLineSpan());
            object[] row =
            [
                site.Path, site.StartLinePosition.Line + 1, name.Identifier.Text,
                home?.Path ?? "", (home?.StartLinePosition.Line ?? 0) + 1, method.Name,
            ];
            Console.WriteLine(JsonSerializer.Serialize(row));
        }
    }
}
