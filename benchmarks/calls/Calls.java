// Print what javac says that each call calls; see truth.py. Libraries are taken as missing.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.tools.ToolProvider;

public class Calls extends TreePathScanner<Void, Void> {
    private final Path root;
    private final Trees trees;

    Calls(Path root, Trees trees) {
        this.root = root;
        this.trees = trees;
    }

    public static void main(String[] arguments) throws Exception {
        var root = Path.of(arguments[0]);
        var compiler = ToolProvider.getSystemJavaCompiler();
        var sources = Files.walk(root).filter(path -> path.toString().matches(".*/[^/-]+\\.java")).toList();
        var units = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
        var task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, units);
        var parsed = task.parse();
        task.analyze();
        parsed.forEach(unit -> new Calls(root, Trees.instance(task)).scan(unit, null));
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        var callee = new TreePath(getCurrentPath(), call.getMethodSelect());
        if (trees.getElement(callee) instanceof ExecutableElement method && method.getKind().name().equals("METHOD")) {
            var unit = callee.getCompilationUnit();
            var name = method.getSimpleName().toString();
            var site = place(unit, trees.getSourcePositions().getEndPosition(unit, callee.getLeaf()) - 1, name);
            var home = trees.getPath(method);
            System.out.println("[" + site + ", " + (home == null ? "\"\", 0, \"\"" : placeOfName(home, name)) + "]");
        }
        return super.visitMethodInvocation(call, unused);
    }

    private String placeOfName(TreePath method, String name) {
        var unit = method.getCompilationUnit();
        var typeEnd = trees.getSourcePositions().getEndPosition(unit, ((MethodTree) method.getLeaf()).getReturnType());
        try {
            return place(unit, unit.getSourceFile().getCharContent(true).toString().indexOf(name, (int) typeEnd), name);
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    private String place(CompilationUnitTree unit, long position, String name) {
        var path = root.relativize(Path.of(unit.getSourceFile().toUri()));
        return "\"%s\", %d, \"%s\"".formatted(path, unit.getLineMap().getLineNumber(Math.max(0, position)), name);
    }
}
