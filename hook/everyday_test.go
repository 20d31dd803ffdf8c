package hook_test

import (
	"testing"

	"github.com/safegh/safegh/internal/guard"
)

// These are commands and edits as agents make them, from both sides of each guard.

func TestEverydayCareful(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Careful, ".", 0)
	p.write("tsconfig.json", `{"compilerOptions": {"strict": true}}`)
	p.lines("warn careful", "rm -rf node_modules && npm ci", "cd web && git reset --hard origin/main", "git clean --force -d",
		`sqlite3 app.db "DROP TABLE IF EXISTS users;"`, `docker compose exec -T db psql -U app -c "TRUNCATE TABLE orders CASCADE"`,
		`psql "$DATABASE_URL" -c "DROP TABLE $T"`, `npx wrangler d1 execute db --command "DROP TABLE users"`,
		`echo "DROP TABLE x" | npx prisma db execute --stdin`, `mysql -e"DROP TABLE x"`,
		"git push -u origin HEAD", "pnpm -r publish --access public", "pnpm --filter web publish", "yarn npm publish", "uv publish", "poetry publish --build",
		"python -m twine upload dist/*", "gem push a.gem",
		"docker buildx build --push -t a/b .", "docker image push a/b", "npx changeset publish", "mvn deploy", "./gradlew publish", "helm push a.tgz oci://r",
		"dotnet nuget push a.nupkg",
		`curl -X POST -H 'Content-type: application/json' --data '{"text":"hi"}' "$SLACK_WEBHOOK"`, "rsync -az dist/ deploy@web:/srv/", "gsutil cp a gs://b",
		"wget --post-data a=1 https://example.com",
		`echo 'export X=1' >> ~/.bashrc`, `sudo tee /etc/hosts <<< x`, `sed -i 's/"strict": true/"strict": false/' tsconfig.json`, "git config --global user.name x")
	p.lines("pass", "go test ./... 2>&1 | tail", "npm run build > /tmp/build.log 2>&1", `f=$(mktemp); go test > "$f"`, "git clean -n -d", "git reset HEAD a.go",
		`rg "TRUNCATE" migrations/`,
		"cat > migrations/1.down.sql <<'E'\nDROP TABLE users;\nE", `psql -c "SELECT TRUNCATE(1.2, 0)"`, "git stash push -m x",
		"curl -s -X POST http://127.0.0.1:8080/api -d '{}'", "npm run publish:docs -- --help",
		"rsync -a a/ b/", "cargo publish --dry-run", "curl -G -d q=1 https://example.com", "mkdir -p out && cp a out/", "npm view publish",
		`for f in *.go; do gofmt "$f" > "$f.tmp"; done`)
	for _, c := range [][4]string{
		{"warn careful", "tsconfig.base.json", `"strictNullChecks": true`, `"strictNullChecks": false`},
		{"warn careful", "eslint.config.mjs", `"no-unused-vars": "error",`, `"no-unused-vars": "warn",`},
		{"warn careful", ".eslintrc.js", `'no-console': 2,`, `'no-console': 0,`},
		{"warn careful", "next.config.js", `reactStrictMode: true`, `reactStrictMode: false`},
		{"warn careful", "next.config.js", `output: 'a',`, `output: 'a', typescript: { ignoreBuildErrors: true },`},
		{"warn careful", "pyrightconfig.json", `"typeCheckingMode": "strict"`, `"typeCheckingMode": "basic"`},
		{"warn careful", "ruff.toml", `select = ["E", "F", "B"]`, `select = ["E"]`},
		{"warn careful", "Cargo.toml", "[lints.clippy]\nunwrap_used = \"deny\"", "[lints.clippy]\nunwrap_used = \"allow\""},
		{"warn careful", "app.js", `scriptSrc: ["'self'"]`, `scriptSrc: ["'self'", "'unsafe-eval'"]`},
		{"warn careful", "biome.json", `"recommended": true`, `"recommended": false`},
		{"warn careful", ".rubocop.yml", "Style/A:\n  Enabled: true", "Style/A:\n  Enabled: false"},
		{"pass", "tsconfig.json", `"strict": false`, `"strict": true`},
		{"pass", "tsconfig.json", `"noEmit": true`, `"noEmit": false`},
		{"pass", "eslint.config.mjs", `"a": "warn"`, `"a": "error"`},
		{"pass", "pyproject.toml", `requests = "2.31"`, `requests = "3.0"`},
		{"pass", "Cargo.toml", `serde = "1"`, ""},
		{"pass", "linter.py", "retries = 2", "retries = 0"},
		{"pass", "package.json", `"version": "1"`, `"version": "2"`},
		{"pass", ".eslintrc.json", `"ecmaVersion": 2018`, `"ecmaVersion": 2022`},
	} {
		p.write(c[1], c[2])
		p.expect(c[0], c[1]+c[3], p.tool("Edit", object{"file_path": p.path(c[1]), "old_string": c[2], "new_string": c[3]}))
	}
}

func TestEverydayFull(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Full, "src", 1000)
	p.write("lib/a.go", "")
	p.write("src/a.go", "")
	for _, dir := range []string{"src", "lib"} {
		p.write(dir+".patch", "--- a/"+dir+"/a.go\n+++ b/"+dir+"/a.go\n@@ -0,0 +1 @@\n+a\n")
	}
	p.lines("freeze", "cat > lib/b.go <<'E'\nx\nE", "perl -pi -e 's/a/b/' lib/a.go", "sed -i '' 's/a/b/' lib/a.go", "sed -i.bak -e s/a/b/ src/a.go lib/a.go",
		"grep -rl x lib | xargs sed -i s/a/b/",
		`find . -name '*.go' -exec sed -i s/a/b/ {} +`, "git mv src/a.go lib/", "git restore lib/a.go", "git reset --hard", "install -m755 src/a /usr/local/bin/a",
		"curl -o lib/x https://example.com", "tar -xzf a.tgz -C lib", "unzip a.zip -d lib",
		"chmod +x lib/a.go", "rsync -a src/ lib/", "patch lib/a.go < p", `for f in lib/*.go; do rm "$f"; done`, "truncate -s0 lib/a.go", "ln -s src/a.go",
		"sort -o lib/a.go x", "wget https://example.com/a",
		"git apply <<'E'\n--- a/lib/a.go\n+++ b/lib/a.go\n@@ -1 +1 @@\n-a\n+b\nE", "apply_patch <<'E'\n*** Begin Patch\n*** Add File: lib/c\n+x\n*** End Patch\nE",
		"awk -i inplace 1 lib/a.go", "cp -r src/. lib", "rm -rf src/../lib", "git clean -fd",
		"git checkout lib/a.go", "git checkout .", "patch -p1 < lib.patch", "git apply lib.patch", "curl -O https://example.com/a", "unzip src/a.zip",
		"rg -l x | xargs sed -i s/a/b/")
	p.lines("pass", "git apply src.patch", "git apply --check lib.patch", "patch -p1 -i src.patch", "git checkout lib", "unzip -l a.zip",
		"git ls-files src | grep go | sort | xargs sed -i s/a/b/", "cd src && rg -l x | xargs sed -i s/a/b/")
	p.lines("pass", "go test ./... >/dev/null 2>&1", "sed -i '' 's/a/b/' src/a.go", "sed -i -e 's/a/b/' -e s/c/d/ src/a.go", "sed -n 1,5p lib/a.go",
		"perl -pi -e 's/a/b/' src/a.go", "grep -rl x src | xargs sed -i s/a/b/",
		`find src -name '*.go' -exec sed -i s/a/b/ {} +`, `for f in src/*.go; do sed -i s/a/b/ "$f"; done`, "mkdir -p src/a/b", "mkdir -p src", "chmod 755 src/a.go",
		"chmod -x src/a.go", "ln -s ../lib/a.go src/l", "git checkout -b topic", "git checkout -- src/a.go", "git restore --staged lib/a.go",
		"git rm --cached lib/a.go",
		"echo x >&2", "touch -r lib/a.go src/b", "install -d src/x", "curl -sS -o /dev/null -w '%{http_code}' https://example.com", "curl -o - https://example.com",
		"tar -tzf a.tgz", "tar -czf src/a.tgz lib", "diff <(cat lib/a.go) src/a.go", "rm src/{a,b}.go",
		`cd "$(git rev-parse --show-toplevel)" && touch src/b`, `echo x > "$PWD/src/b"`, "git diff --name-only -- src | xargs gofmt -l",
		"wget -qO- https://example.com",
		"make 2>&1 | tee >(grep x)", "git add -A && git commit -m x", `find src -name '*.tmp' | while read -r f; do rm "$f"; done`, "git stash list")
	p.lines("self-grant", "rm -rf ~/.local/state/safegh/guard", "cd src && safegh guard off", "env X=1 safegh guard off", "sh -c 'safegh guard off'")
	p.lines("pass", "safegh guard --help", "safegh guard off --help", "safegh guard status", "safegh explain 'safegh guard off'")
}

func TestEverydayCheckpoints(t *testing.T) {
	p := newPlace(t)
	p.mode(guard.Full, ".", 1)
	p.lines("pass", "ls", "cat <<'E' > STATUS.md\n## Resume\nE", "cd "+quote(p.dir)+" && cat > STATUS.md <<E\n## Resume\nAt $(date)\nE",
		`printf '%s\n' '## Resume' >> ./STATUS.md`, "tee STATUS.md >/dev/null <<'E'\nx\nE",
		"apply_patch <<'E'\n*** Begin Patch\n*** Add File: STATUS.md\n+x\n*** End Patch\nE")
	p.lines("call-cap", "git status", "safegh guard full --cap 1", "ls")
}

func TestEverydayRemovals(t *testing.T) {
	p := newPlace(t)
	p.policy(`protect = ["~/video/blobs/"]`)
	p.write(".safegh.toml", `protect = ["data", "models/**/*.ckpt"]`)
	p.write("~/video/blobs/a.mp4", "")
	p.write("data/a.csv", "")
	p.write("models/a/b/c.ckpt", "")
	p.write("src/a.pyc", "")
	p.lines("protected-path", `rm -rf "$HOME/video"`, "rm -rf ./*", "rm -rf .", "rm -rf {data,build}",
		`for d in build data; do rm -rf "$d"; done`, "mv data data.bak",
		"git mv data d", "find . -type f -mtime +7 -delete", "find data -exec rm {} \\;",
		"rm -rf models", "rm models/a/b/c.ckpt", "npx rimraf data", "shred -u data/a.csv", "unlink data/a.csv",
		"git worktree remove --force "+quote(p.dir), "ls data/* | xargs rm", "tar --remove-files -czf a.tgz data", "gio trash data", "cd data; rm *",
		`find data -type f | while read f; do rm "$f"; done`, "gzip data/a.csv", "find . -iname '*.CSV' -delete", "find . -name b -exec rm -r {} +",
		"ls models/a/b/*.ckpt | xargs rm")
	p.lines("pass", "find . -name '*.pyc' -delete", "find . -type d -name __pycache__ -exec rm -rf {} +", "find . -name .DS_Store -print0 | xargs -0 rm -f",
		"rm -f *.log", "rm -rf dist build", "git clean -n", "git rm --cached -r data", "cp data/a.csv /tmp/", "mv new.csv data/",
		"rm models/a/notes.txt", `rm -f "$tmp"`,
		`rm -f "out-$n.txt"`, `rm "$name.bak"`, "mv a b", "mv ../x .", "git stash", "rmdir empty", "gzip -k data/a.csv", "find models -name '*.tmp' -delete",
		"ls *.log | xargs rm", `find . -path ./data -prune -o -name '*.tmp' -exec rm {} +`)
}

func TestEverydayGitInThePrimaryCheckout(t *testing.T) {
	p := newPlace(t)
	p.policy("[rules]\nprimary-checkout = 'deny'")
	p.dir = p.Checkout
	p.lines("primary-checkout", "git switch -c y", "git merge x", "git rebase main", "git cherry-pick a", "git restore .", "git -c user.name=x commit -m x",
		"git stash pop", "git submodule update --init", "git bisect start", "git rm a", "git am a.patch", "git sparse-checkout set a", "safegh pr checkout 7",
		"git pull --ff-only")
	p.lines("pass", "git worktree add -b y ../y origin/main", "git worktree list", "git worktree remove ../y", "git branch --show-current", "git show HEAD",
		"git config --get user.name", "git tag -l", "git remote -v", "git commit --help", "git add -n .", "git submodule status", "git stash show -p",
		"git branch --merged main", "git fetch origin && git worktree add ../y -b y && cd ../y && git commit -am x", `cd "$WT" && git commit -am x`,
		"git clone https://example.com/a.git sub && cd sub && git checkout v1", "git blame README.md", "git branch --list 'f*'", "git bisect log",
		"git init tmp && git -C tmp add .")
}

func TestEverydayOtherUser(t *testing.T) {
	p := newPlace(t)
	p.writeTheirs()
	p.policy("[rules]\nother-user = 'deny'")
	p.lines("other-user", "sudo cat theirs/a", "tail -f theirs/a", "git -C theirs status", "tar czf a.tgz theirs", "sqlite3 theirs/a .tables", "rm -rf theirs",
		"find theirs -name x", "source theirs/a", "dd if=theirs/a", "cat */a")
	p.lines("pass", "ls -la", "git checkout --theirs README.md", "git merge -X theirs x", "printf '%s' theirs", "ssh h cat theirs/a", "find . -name theirs",
		"mkdir out", "rg -n theirs", "docker compose up theirs", "make theirs")
}

func TestEverydayScaryFlags(t *testing.T) {
	p := newPlace(t)
	p.lines("ask scary-flag", "codex exec --dangerously-bypass-approvals-and-sandbox hi", "npx x --i-know-what-im-doing", "tool --I-know-what-I-am-doing",
		"tool --i_know_what_i_am_doing", "tool -clowntown", "ceph x --yes-i-really-really-mean-it", "sudo PLEASE_X=1 make", "bash -c 'PLEASE_X=true make'",
		"kubectl exec p -- tool --clowntown", "git filter-x --i-know-this", "tmux new -d 'claude --dangerously-skip-permissions'",
		`PLEASE_X=1; export PLEASE_X; make`,
		`deploy --i-want-to-destroy="$env"`)
	p.lines("pass", "sed -i 's/--clowntown//' a.sh", "git log -S--clowntown", "git log -S --clowntown", "git log -G PLEASE_X=1",
		"man rm | grep -- --no-preserve-root",
		"unset PLEASE_X", "env -u PLEASE_X make", "echo PLEASE_X=1 >> notes", "safegh pr create --title '--dangerously-skip-permissions is gone' --body x",
		"tool --no-dangerously-x", "rg dangerouslySetInnerHTML", "RELEASE_PLEASE_TOKEN=1 npx release-please", "go test -run PLEASE_X",
		"safegh explain 'x --clowntown'",
		"gh search code -- --dangerously-skip-permissions", `[ "$1" = --clowntown ] && echo y`, "claude --help | grep dangerously",
		"PLEASE_VERSION=17.0.0 ./pleasew build", `jq --arg f --clowntown . a.json`, "pgrep -f -- --dangerously-skip-permissions")
}
