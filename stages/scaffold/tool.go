package scaffold

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A tool builds a project by the project's own rules.
type tool struct {
	// command builds everything, or one target if withTarget is appended.
	command, withTarget string
}

var (
	makeTool  = tool{"make", " %s"}
	cmakeTool = tool{
		"cmake -S . -B hone-build -DCMAKE_BUILD_TYPE=Release -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON\ncmake --build hone-build",
		" --target %s",
	}
)

// wrapping puts scripts in front of the compilers. Setting CFLAGS would drop a
// project's own -I and -D, lose to its -O, or miss the link.
const wrapping = `# Each call of a compiler gets $flags last, so they override the project's own -O.
mkdir .wrap
for name in %s; do
  printf '#!/bin/sh\n%sPATH=$real_path\nexec %%s "$@" $flags\n' $name > .wrap/$name
done
chmod +x .wrap/*
export real_path="$PATH" PATH="$PWD/.wrap:$PATH"
%s`

var (
	compilerName  = regexp.MustCompile(`^(\w+-\w+-\w+-)?(cc|c\+\+|gcc|g\+\+|gfortran|f77|f95|clang|clang\+\+)(-[\d.]+)?$`)
	plainTarget   = regexp.MustCompile(`^\w[\w./+-]*$`)
	sharedLibrary = regexp.MustCompile(`\.(so(\.\d+)*|dylib)$`)
)

// draft builds everything once, to see which compilers it calls and which
// programs it makes. Then it tries to build only the chosen program, which
// spares each build the others, and any tests.
func (b *tool) draft(ctx context.Context, t *trial) (*Draft, error) {
	calls := filepath.Join(t.scratch, "calls")
	watched := fmt.Sprintf(wrapping, strings.Join(installedCompilers(), " "), `echo "${0##*/}" >> "$calls"\n`, b.command)
	failure := t.build(ctx, watched, "calls="+calls)
	if failure != nil && !isBuildFailure(failure) {
		return nil, failure
	}
	programs, _, err := t.products()
	if err != nil || len(programs) == 0 {
		return nil, cmp.Or(err, failure, errors.New("the trial build made no executable"))
	}
	called, _ := os.ReadFile(calls) // it is missing if there were no calls
	compilers := strings.Fields(string(called))
	if len(compilers) == 0 {
		return nil, errors.New("the trial build called no gcc or clang by way of PATH; name the compiler without its folder, as in CC=gcc")
	}
	slices.SortStableFunc(programs, func(x, y string) int { return cmp.Compare(rank(x, t.name), rank(y, t.name)) })
	draft := &Draft{Others: programs[1:], compiler: compilers[len(compilers)-1]}
	slices.Sort(compilers)
	whole := fmt.Sprintf(wrapping, strings.Join(slices.Compact(compilers), " "), "", b.command)
	var commands []string
	for _, target := range slices.Compact([]string{filepath.Base(programs[0]), programs[0]}) {
		if plainTarget.MatchString(target) {
			commands = append(commands, whole+fmt.Sprintf(b.withTarget, target))
		}
	}
	for _, draft.build = range append(commands, whole) {
		if failure = t.build(ctx, draft.build); failure != nil && !isBuildFailure(failure) {
			return nil, failure
		}
		made, libraries, err := t.products()
		if err != nil || failure == nil && slices.Contains(made, programs[0]) {
			draft.outputs = append([]string{programs[0]}, libraries...)
			return draft, err
		}
	}
	return nil, cmp.Or(failure, fmt.Errorf("a second trial build did not make %s again", programs[0]))
}

// rank orders programs by how likely each is the one to time.
func rank(program, project string) int {
	switch name := strings.ToLower(filepath.Base(program)); {
	case strings.Contains(name, "bench"):
		return 0
	case strings.Contains(strings.ToLower(program), "test"):
		return 3
	case strings.HasPrefix(strings.ToLower(project), name):
		return 1
	}
	return 2
}

// installedCompilers lists the names of gcc and clang on the PATH.
func installedCompilers() []string {
	names := []string{}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // a PATH may name folders that do not exist
		for _, entry := range entries {
			if compilerName.MatchString(entry.Name()) {
				names = append(names, entry.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// products lists the executables and shared libraries that the last build wrote.
func (t *trial) products() (programs, libraries []string, err error) {
	root := t.folder.Dir
	began, err := os.Stat(filepath.Join(root, ".wrap"))
	if err != nil {
		return nil, nil, err
	}
	err = filepath.WalkDir(root, func(full string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.Name() == "CMakeFiles" && entry.IsDir() {
			return filepath.SkipDir
		}
		switch info, broken := os.Stat(full); {
		case broken != nil || !info.Mode().IsRegular() || info.ModTime().Before(began.ModTime()):
		case sharedLibrary.MatchString(full):
			libraries = append(libraries, full[len(root)+1:])
		case entry.Type().IsRegular() && info.Mode()&0o100 != 0 && isBinary(full):
			programs = append(programs, full[len(root)+1:])
		}
		return nil
	})
	return programs, libraries, err
}

func isBinary(path string) bool {
	const machO = "\xcf\xfa\xed\xfe"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	magic := make([]byte, len(elf.ELFMAG))
	_, err = file.Read(magic)
	return err == nil && (string(magic) == elf.ELFMAG || string(magic) == machO)
}
