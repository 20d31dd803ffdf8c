package actiontest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// An action is what a runner reads of an action.yml.
type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Using string
		Steps []struct {
			Shell, Run string
			Env        map[string]string
		}
	}
}

type inputs map[string]string

var inputExpression = regexp.MustCompile(`^\$\{\{ inputs\.(?P<name>[a-z]+) \}\}$`)

// A job is one job of acme/widgets on a self-hosted runner. It has an App's token, and no checkout.
type job struct {
	*scenario.Machine
	temp, path string
}

func newJob(m *scenario.Machine) *job {
	scenario.Check(m.T, m.Login(fakegithub.Host, ""))
	own := *m // what a job sets is not the machine's
	own.Variables = append([]string{}, m.Variables...)
	j := &job{Machine: &own, temp: filepath.Join(m.T.TempDir(), "a temp"), path: m.Must(`printf %s "$PATH"`)}
	scenario.Check(m.T, os.MkdirAll(filepath.Join(j.temp, "workspace"), 0o700))
	j.Setenv("RUNNER_TEMP", j.temp)
	j.Setenv("RUNNER_ENVIRONMENT", "self-hosted")
	j.Setenv("GITHUB_SERVER_URL", "https://github.com")
	j.Setenv("GITHUB_REPOSITORY", "acme/widgets")
	j.Setenv("GH_TOKEN", fakegithub.ActionsToken)
	for _, name := range []string{"GITHUB_ENV", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} {
		j.Setenv(name, filepath.Join(j.temp, name))
	}
	return j
}

func root(t *testing.T) string {
	dir, err := filepath.Abs("../../..")
	scenario.Check(t, err)
	return dir
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	scenario.Check(t, err)
	return string(text)
}

// step runs a script in the workspace, and then applies what it left for later steps.
func (j *job) step(script string, env ...string) scenario.Result {
	j.T.Helper()
	step := *j.Machine
	step.Variables = append(env, j.Variables...)
	step.Setenv("PATH", j.path)
	r := step.Run(`set -eo pipefail; cd "$RUNNER_TEMP/workspace"; : >"$GITHUB_ENV" >"$GITHUB_PATH" >"$GITHUB_STEP_SUMMARY"` + "\n" + script)
	for line := range strings.Lines(read(j.T, j.temp, "GITHUB_ENV")) {
		j.Variables = append(j.Variables, strings.TrimSuffix(line, "\n"))
	}
	for line := range strings.Lines(read(j.T, j.temp, "GITHUB_PATH")) {
		j.path = strings.TrimSuffix(line, "\n") + ":" + j.path
	}
	return r
}

// uses runs the steps of an action until one fails.
func (j *job) uses(name string, with inputs) (r scenario.Result) {
	j.T.Helper()
	dir := filepath.Join(root(j.T), ".github", "actions", name)
	var a action
	scenario.Check(j.T, yaml.Unmarshal([]byte(read(j.T, dir, "action.yml")), &a))
	for _, step := range a.Runs.Steps {
		isPlainBash := step.Shell == "bash" && !strings.Contains(step.Run, "${{")
		if a.Runs.Using != "composite" || !isPlainBash {
			j.T.Fatalf("%s must be composite, with bash steps that hold no expression", name)
		}
		env := []string{"GITHUB_ACTION_PATH=" + dir}
		for variable, expression := range step.Env {
			input := inputExpression.ReplaceAllString(expression, "$name")
			declared, ok := a.Inputs[input]
			if !ok {
				j.T.Fatalf("%s is not an input of %s", expression, name)
			}
			value, given := with[input]
			if !given {
				value = declared.Default
			}
			env = append(env, variable+"="+value)
		}
		if r = j.step(step.Run, env...); r.Code != 0 {
			break
		}
	}
	return r
}

func (j *job) expect(r scenario.Result, code int, texts ...string) {
	j.T.Helper()
	if r.Code != code {
		j.T.Fatalf("want exit %d, got %s", code, r)
	}
	scenario.ExpectText(j.T, r.Stdout+r.Stderr, texts...)
}

func (j *job) setUp(with inputs) {
	j.T.Helper()
	j.expect(j.uses("setup", with), 0)
}

// finish returns what goes on the job's page.
func (j *job) finish() string {
	j.T.Helper()
	j.expect(j.uses("finish", nil), 0)
	return read(j.T, j.temp, "GITHUB_STEP_SUMMARY")
}

func (j *job) comment(repo string) scenario.Result {
	return j.step(`gh issue comment 1 -R ` + repo + ` --body "Reproduced on main."`)
}

// onlyPrograms leaves the job with a PATH that has no safegh, and of the other tools only the system's and these.
func (j *job) onlyPrograms(names ...string) {
	dir := j.T.TempDir()
	for _, name := range names {
		path, err := exec.LookPath(name)
		scenario.Check(j.T, err)
		scenario.Check(j.T, os.Symlink(path, filepath.Join(dir, name)))
	}
	j.path = dir + ":/usr/bin:/bin"
	if j.step("command -v safegh").Code == 0 {
		j.T.Skip("safegh is installed on this machine")
	}
}

// lendGo lets the job build from this machine's caches, with no network.
func (j *job) lendGo() {
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOROOT"} {
		value, err := exec.Command("go", "env", name).Output()
		scenario.Check(j.T, err)
		j.Setenv(name, strings.TrimSpace(string(value)))
	}
	j.Setenv("GOPROXY", "off")
	j.Must(`go telemetry off`) // whose helper would outlive the test's folder
}
