package loops

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hone/compiler/csource"
)

func needs(t testing.TB, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "" {
		t.Skip(tool + " is not installed")
	}
}

var compilers = Compilers{C: []string{"cc", "-fopenmp"}, Fortran: []string{"gfortran", "-fopenmp"}}

// inFolder writes files, each name followed by its content, in a new current folder.
func inFolder(t testing.TB, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func read(t testing.TB, names ...string) []*File {
	t.Helper()
	files, err := ReadAll(t.Context(), names, compilers)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// checkWants compares each loop with the comment "want NAME=VALUE ..." that stands
// on the line before its own. Every such comment needs its loop.
func checkWants(t *testing.T, file *File) {
	t.Helper()
	lines := strings.Split(file.Text, "\n")
	if wanted := strings.Count(file.Text, " want "); wanted != len(file.Sites) {
		t.Errorf("%s has %d innermost loops, want %d", file.Name, len(file.Sites), wanted)
	}
	for _, site := range file.Sites {
		_, wants, found := strings.Cut(lines[site.Line-2], " want ")
		var got map[string]any
		data, _ := json.Marshal(site.Loop)
		if err := json.Unmarshal(data, &got); err != nil || !found || site.Skipped != "" {
			t.Errorf("%s is unexpected or skipped: %s %v", site.Name(), site.Skipped, err)
		}
		for want := range strings.FieldsSeq(wants) {
			name, value, _ := strings.Cut(want, "=")
			if text := fmt.Sprint(got[name]); text != value && (name != "no_directive" || !strings.Contains(text, value)) && (got[name] != nil || value != "none") {
				t.Errorf("%s: %s is %s, want %s", site.Name(), name, text, value)
			}
		}
	}
}

func TestFeatures(t *testing.T) {
	for _, name := range []string{"features.c", "features.f90", "features.f"} {
		text, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		for saved, content := range map[string]string{"plain": string(text), "as on Windows": byteOrderMark + strings.ReplaceAll(string(text), "\n", "\r\n")} {
			t.Run(name+" "+saved, func(t *testing.T) {
				if name != "features.c" {
					needs(t, "gfortran")
				}
				inFolder(t, "my é "+name, content)
				checkWants(t, read(t, "my é "+name)[0])
			})
		}
	}
}

func TestModulesIncludesAndThePreprocessor(t *testing.T) {
	needs(t, "gfortran")
	inFolder(t, "user.F90", `subroutine s(a)
  use sizes, only: n
  real :: a(n)
#ifdef NEVER
  do i = 1, 3
#else
  do i = 1, n
#endif
    a(i) = 2*a(i)
  end do
  include 'more.h'
end`, "other.f90", "module sizes\nend module", "sizes.f90", "module sizes\n integer, parameter :: n = 40\nend module", "more.h", "\ndo i = 1, 7\n a(i) = 0\nend do\n")
	var got []string
	for _, site := range read(t, "user.F90", "other.f90", "sizes.f90")[0].Sites {
		got = append(got, fmt.Sprint(site.Name(), " ", site.Trips, " ", site.NoDirective))
	}
	if want := "user.F90:7 40 |more.h:2 7 " + isIncluded; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if left, _ := filepath.Glob("*.mod"); len(left) > 0 {
		t.Errorf("listing left %v", left)
	}
}

func TestAFaultyFileNamesItsLineAndSparesTheOthers(t *testing.T) {
	needs(t, "gfortran")
	inFolder(t, "good.c", "void f(int *a) { while (*a) a++; }", "bad.f90", "do i = 1, 2\n x = 1\nend do\nx = = 2\nend", "wide.c", "i\x00n\x00", "notes.txt", "")
	files, err := ReadAll(t.Context(), []string{"bad.f90", "good.c", "wide.c", "notes.txt"}, compilers)
	if !errors.As(err, new(*csource.Error)) || files[0] != nil || len(files[1].Sites) != 1 {
		t.Fatalf("got %v and %v", files, err)
	}
	for _, cause := range []string{"bad.f90:4", "UTF-16", "neither C"} {
		if !strings.Contains(err.Error(), cause) {
			t.Errorf("%q does not mention %s", err, cause)
		}
	}
}

func TestShortLoopsOfOneOuterLoopAreAGroup(t *testing.T) {
	inFolder(t, "g.c", `void f(int n, double a[][5], double *b) {
for (int i = 0; i < n; i++) {
  for (int m = 0; m < 3; m++) a[i][m] = 0;
  for (int m = 0; m < n; m++) b[m] += 1;
  for (int m = 0; m < 5; m++) a[i][m] += b[m];
}
for (int m = 0; m < 5; m++) b[m] = 0;
}`)
	var got []string
	for _, group := range read(t, "g.c")[0].Groups() {
		got = append(got, fmt.Sprint(group[0].Line, group[0].Around, group[0].Along))
	}
	if want := "5 [2 6] [3]|4 [] []|7 [] []"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Every edit of the features files must compile, and a patch must apply.
func TestEditsCompile(t *testing.T) {
	for _, name := range []string{"features.c", "features.f90", "features.f"} {
		text, _ := os.ReadFile(filepath.Join("testdata", name))
		t.Run(name, func(t *testing.T) {
			compiler := compilers.of(name)
			needs(t, compiler[0])
			needs(t, "patch")
			name = "my " + name
			inFolder(t, name, strings.ReplaceAll(string(text), "\n", "\r\n"))
			file, sites, lines := read(t, name)[0], map[*Site]int{}, map[int]int{}
			for _, site := range file.Sites {
				if sites[site] = 4; site.NoDirective == "" {
					lines[site.Line] = 4
				}
			}
			patch, err := Patch(".", name, lines)
			if err != nil {
				t.Fatal(err)
			}
			apply := exec.Command("patch", "-p1", "--binary")
			apply.Stdin = strings.NewReader(string(patch))
			if output, err := apply.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			patched, _ := os.ReadFile(name)
			if added := strings.Count(string(patched), "unroll 4"); added != len(lines) || strings.Count(string(patched), "\n") != strings.Count(string(patched), "\r\n") {
				t.Errorf("the patch added %d directives for %d loops, or mixed line ends", added, len(lines))
			}
			for _, edited := range []string{file.Unrolled(sites), file.Counted(sites), string(patched)} {
				inFolder(t, name, edited)
				if output, err := exec.Command(compiler[0], "-fopenmp", "-c", name).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, output)
				}
			}
		})
	}
}

// BenchmarkList reads 10,000 lines. Compare it with the compiler's own -fsyntax-only.
func BenchmarkList(b *testing.B) {
	routines := map[string]string{
		"big.c":   "void f%d(int n, double a[n][n], double *x) {\n for (int i = 0; i < n; i++)\n  for (int j = 1; j < n; j++) {\n" + strings.Repeat("   a[i][j] += x[j] * a[i][j-1] / 3;\n", 5) + "  }\n}\n",
		"big.f90": "subroutine f%d(n, a, x)\n real(8) :: a(n,n), x(n)\n do i = 1, n\n  do j = 2, n\n" + strings.Repeat("   a(j,i) = a(j,i) + x(j) * a(j-1,i) / 3\n", 3) + "  end do\n end do\nend\n",
	}
	for name, routine := range routines {
		b.Run(name, func(b *testing.B) {
			needs(b, compilers.of(name)[0])
			var text strings.Builder
			for i := range 1000 {
				fmt.Fprintf(&text, routine, i)
			}
			inFolder(b, name, text.String())
			for b.Loop() {
				if found := len(read(b, name)[0].Sites); found != 1000 {
					b.Fatalf("found %d loops", found)
				}
			}
		})
	}
}
