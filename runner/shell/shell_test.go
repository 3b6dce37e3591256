package shell

import (
	"fmt"
	"os/exec"
	"testing"
)

var awkward = []string{"flags=-a  -b", "evil=$(touch x); 'q' \"r\"\n`s`", "empty=", "n=3"}

func parse(t *testing.T, source string) *Script {
	t.Helper()
	script, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func output(t *testing.T, env []string, args ...string) string {
	t.Helper()
	command := exec.Command(args[0], args[1:]...)
	command.Env, command.Dir = env, t.TempDir()
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v: %s", args, err, printed)
	}
	return string(printed)
}

func TestEveryWayToRunAgreesWithTheShell(t *testing.T) {
	for source, direct := range map[string]bool{
		`/usr/bin/printf '<%s>' $flags "$flags" $empty "$empty" -DN=${n}x 'a $n' \$n`: true,
		`/usr/bin/printf '<%s>' "$evil" $evil`:                                        true,
		`/usr/bin/printf '<%s>' /etc/passw*`:                                          false,
		`printf '<%s>' $((n + 1)) | /bin/cat`:                                         false,
		`/usr/bin/printf '<%s>' $OPTIND`:                                              false,
		`echo $n`:                                                                     false,
	} {
		want, args := output(t, awkward, "/bin/sh", "-c", source), parse(t, source).Args(awkward)
		if got := output(t, awkward, args...); got != want || (args[0] != "/bin/sh") != direct {
			t.Errorf("%s: ran %q, which printed %s, want %s", source, args, got, want)
		}
		if got := output(t, []string{}, "/bin/sh", "-c", Pasteable(awkward, source)); got != want {
			t.Errorf("%s: pasted, it printed %s, want %s", source, got, want)
		}
	}
}

func TestNeededVariables(t *testing.T) {
	_, needed := parse(t, `i=$i cc; a=1; export b=2; for c in x; do read d; echo $a $b $c $d ${e:-} $f "${g}" '$h' $1 $PWD; done`).Variables()
	if fmt.Sprint(needed) != "[i f g]" {
		t.Errorf("got %v", needed)
	}
}
