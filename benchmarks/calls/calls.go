// Print what go/types says that each call calls; see truth.py. Packages of other modules are taken as missing.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type project struct {
	root, module string
	files        *token.FileSet
	standard     types.Importer
	packages     map[string]*types.Package
}

func (p *project) Import(path string) (*types.Package, error) {
	if path != p.module && !strings.HasPrefix(path, p.module+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fmt.Errorf("%s is missing", path)
		}
		return p.standard.Import(path)
	}
	if p.packages[path] == nil {
		folder := filepath.Join(p.root, strings.TrimPrefix(path, p.module))
		found, _ := build.ImportDir(folder, 0)
		p.packages[path] = p.check(path, folder, found.GoFiles, nil)
	}
	return p.packages[path], nil
}

func (p *project) check(path, folder string, names []string, visit func(*ast.File, *types.Info)) *types.Package {
	var trees []*ast.File
	for _, name := range names {
		tree, _ := parser.ParseFile(p.files, filepath.Join(folder, name), nil, 0)
		trees = append(trees, tree)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, _ := (&types.Config{Importer: p, Error: func(error) {}}).Check(path, p.files, trees, info)
	for _, tree := range trees {
		if visit != nil {
			visit(tree, info)
		}
	}
	return checked
}

func (p *project) place(position token.Pos, name string) []any {
	at := p.files.Position(position)
	path, inside := strings.CutPrefix(at.Filename, p.root+"/")
	if !inside {
		path = ""
	}
	return []any{path, at.Line, name}
}

func (p *project) printCalls(tree *ast.File, info *types.Info) {
	ast.Inspect(tree, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			name, _ := call.Fun.(*ast.Ident)
			if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
				name = selector.Sel
			}
			if called := info.Uses[name]; called != nil {
				row := append(p.place(name.Pos(), name.Name), p.place(called.Pos(), called.Name())...)
				json.NewEncoder(os.Stdout).Encode(row)
			}
		}
		return true
	})
}

func main() {
	root, files := os.Args[1], token.NewFileSet()
	manifest, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		panic(err)
	}
	module := string(regexp.MustCompile(`module\s+(\S+)`).FindSubmatch(manifest)[1])
	p := &project{root, module, files, importer.ForCompiler(files, "source", nil), map[string]*types.Package{}}
	filepath.WalkDir(root, func(folder string, entry fs.DirEntry, _ error) error {
		if entry.Name() == "vendor" {
			return filepath.SkipDir
		}
		if found, err := build.ImportDir(folder, 0); entry.IsDir() && err == nil {
			path := module + strings.TrimPrefix(folder, root)
			p.check(path, folder, append(found.GoFiles, found.TestGoFiles...), p.printCalls)
			p.check(path+"_test", folder, found.XTestGoFiles, p.printCalls)
		}
		return nil
	})
}
