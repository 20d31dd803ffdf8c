package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

// HTTPRequests returns what cmd would send, if it is curl, wget or httpie.
func HTTPRequests(cmd *shell.Command) []Request {
	var (
		r    Request
		urls []shell.Word
	)
	switch {
	case cmd.Name == "curl":
		r, urls = curl(cmd)
	case cmd.Name == "wget":
		r, urls = wget(cmd)
	case wordlist.OneOf(cmd.Name, httpies):
		r, urls = httpie(cmd)
	}
	requests := make([]Request, len(urls))
	for i, u := range urls {
		r.URL = u.Text
		if slices.Contains(u.Variables, "GITHUB_API_URL") {
			r.URL = strings.Replace(r.URL, shell.Unknown, "https://api.github.com/", 1)
		} else if !strings.Contains(r.URL, "://") {
			r.URL = "https://" + r.URL
		}
		requests[i] = r
	}
	return requests
}

func (r *Request) addText(word shell.Word) {
	r.Method, r.Body, r.Data = methodPost, r.Body+word.Text, append(r.Data, word)
}

func (r *Request) addFile(cmd *shell.Command, name string) {
	r.Method, r.Body, r.Files = methodPost, r.Body+cmd.File(name).Text, append(r.Files, name)
}

func (r *Request) setMethod(args shell.Args, flags ...string) {
	if method, ok := args.Last(flags...); ok {
		r.Method = strings.ToUpper(method.Text)
	}
}

var curlSyntax = shell.Syntax{
	Flags: "-A= -b= -c= -C= -d= -D= -e= -E= -F= -H= -K= -m= -o= -P= -Q= -r= -t= -T= -u= -U= -w= -x= -X= -y= -Y= -z= " +
		"--data= --data-ascii= --data-binary= --data-raw= --data-urlencode= --json= --form= --form-string= " +
		"--upload-file= --request= --url= --url-query= --header= --head --get --output= --output-dir= --dump-header= " +
		"--user= --user-agent= --oauth2-bearer= --write-out= --max-time= --connect-timeout= --retry= --proxy= " +
		"--referer= --cookie= --cookie-jar= --cacert= --cert= --key= --config= --resolve= --unix-socket= " +
		"--netrc --netrc-file= --netrc-optional --verbose --no-verbose --version --trace= --trace-ascii= " +
		"--trace-config= --libcurl= --stderr=",
	Abbreviates: true,
}

func curl(cmd *shell.Command) (Request, []shell.Word) {
	r, args := Request{Method: methodGet}, curlSyntax.Read(cmd.Args)
	for _, flag := range args.Flags {
		before, file, hasAt := strings.Cut(flag.Value.Text, "@")
		switch flag.Name {
		case "-d", "--data", "--data-ascii", "--data-binary", "--json", "--data-urlencode":
			// --data-urlencode also takes name@file.
			namesFile := flag.Name == "--data-urlencode" && !strings.Contains(before, "=")
			if hasAt && (before == "" || namesFile) {
				r.addFile(cmd, file)
			} else {
				r.addText(flag.Value)
			}
		case "-F", "--form":
			_, value, _ := strings.Cut(flag.Value.Text, "=")
			r.addText(flag.Value)
			if strings.HasPrefix(value, "@") || strings.HasPrefix(value, "<") {
				file, _, _ = strings.Cut(value[1:], ";")
				r.addFile(cmd, file)
			}
		case "--data-raw", "--form-string":
			r.addText(flag.Value)
		case "-T", "--upload-file":
			r.addFile(cmd, flag.Value.Text)
			r.Method = methodPut
		}
	}
	if args.Has("-G", "--get", "-I", "--head") {
		r.Method = methodGet
	}
	r.setMethod(args, "-X", "--request")
	return r, append(args.Values("--url"), args.Operands...)
}

// CurlSocket returns the unix socket by which curl would send all its requests with no login of its own, or "".
func CurlSocket(cmd *shell.Command) string {
	if cmd.Name != "curl" {
		return ""
	}
	args := curlSyntax.Read(cmd.Args)
	// After --next the flags start afresh, and a file of flags can say anything.
	mayLeaveIt := args.Has("-:", "--next", "-K", "--config", "--abstract-unix-socket")
	hasLogin := SendsOwnLogin(args) || args.Has("-u", "--user", "--oauth2-bearer", "-n", "--netrc", "--netrc-file")
	if mayLeaveIt || hasLogin {
		return ""
	}
	socket, _ := args.Last("--unix-socket")
	return socket.Text
}

// SendsOwnLogin reports whether the flags of curl or gh api set the Authorization header.
func SendsOwnLogin(args shell.Args) bool {
	return slices.ContainsFunc(args.Values("-H", "--header"), func(header shell.Word) bool {
		name, _, _ := strings.Cut(header.Text, ":")
		return strings.EqualFold(name, "Authorization") || strings.Contains(name, shell.Unknown)
	})
}

var wgetSyntax = shell.Syntax{
	Flags: "-O= -o= -a= -P= -U= -T= -t= -e= -i= --post-data= --post-file= --body-data= --body-file= --method= " +
		"--header= --output-document= --directory-prefix= --debug --output-file= --append-output=",
	Abbreviates: true,
}

func wget(cmd *shell.Command) (Request, []shell.Word) {
	r, args := Request{Method: methodGet}, wgetSyntax.Read(cmd.Args)
	for _, text := range args.Values("--post-data", "--body-data") {
		r.addText(text)
	}
	for _, file := range args.Values("--post-file", "--body-file") {
		r.addFile(cmd, file.Text)
	}
	r.setMethod(args, "--method")
	return r, args.Operands
}

// httpies are HTTPie's commands, and those of xh, which takes the same arguments.
const httpies = "http https xh xhs httpie"

var httpieSyntax = shell.Syntax{
	Flags: "-a= --auth= -A= --auth-type= -o= --output= -p= --print= -s= --style= " +
		"--raw= --session= --timeout= --verify= --pretty= --proxy= --bearer=",
}

// addItem reads one of HTTPie's arguments after the URL, whose separator says what it is.
func (r *Request) addItem(cmd *shell.Command, item shell.Word) {
	at := strings.IndexAny(item.Text, ":=@")
	if at < 0 {
		return
	}
	key, rest := item.Text[:at], item.Text[at:]
	isParameter := strings.HasPrefix(rest, "==")
	isHeader := rest[0] == ':' && !strings.HasPrefix(rest, ":=")
	if isParameter || isHeader {
		return
	}
	if file, ok := strings.CutPrefix(strings.TrimLeft(rest, ":="), "@"); ok {
		r.addFile(cmd, file)
		return
	}
	r.Method, r.Data = methodPost, append(r.Data, item)
	if key == "query" {
		r.queries = append(r.queries, rest[1:])
	}
}

func httpie(cmd *shell.Command) (Request, []shell.Word) {
	r, args := Request{Method: methodGet}, httpieSyntax.Read(cmd.Args)
	operands, method := args.Operands, ""
	leading := strings.ToUpper(args.Operand(0))
	unknownBeforeURL := leading == shell.Unknown && strings.Contains(args.Operand(1), "/")
	if len(operands) > 1 && (unknownBeforeURL || wordlist.OneOf(leading, "GET HEAD POST PUT PATCH DELETE OPTIONS")) {
		operands, method = operands[1:], leading
	}
	if len(operands) == 0 {
		return r, nil
	}
	for _, item := range operands[1:] {
		r.addItem(cmd, item)
	}
	for _, text := range args.Values("--raw") {
		r.addText(text)
	}
	hasInput := cmd.Stdin.Kind != shell.Agent && cmd.Stdin.Kind != shell.Null
	if hasInput && r.Method == methodGet && !args.Has("-I", "--ignore-stdin") {
		r.addFile(cmd, Piped)
	}
	if method != "" {
		r.Method = method
	}
	return r, operands[:1]
}
