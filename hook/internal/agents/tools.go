package agents

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/loose"
	"github.com/safegh/safegh/hook/internal/patch"
	"github.com/safegh/safegh/internal/printable"
)

// The fields in which agents name a tool, give its arguments, and among those a command line.
var (
	toolKeys     = []string{"tool_name", "toolName", "tool"}
	argumentKeys = []string{"tool_input", "toolInput", "toolArgs", "args", "input", "arguments", "parameters"}
	commandKeys  = []string{"command", "cmd"}
)

// readCall decodes a tool call. The agents' names for tools and fields do not
// clash, and some agents borrow another's, so one list serves them all.
// A call that lacks what its tool works on is an error, since its fields may have been renamed.
func (x *Exchange) readCall(p object) error {
	call := &x.Event.Call
	call.Tool = p.Text(toolKeys...)
	if call.Tool == "" {
		return errors.New("the event names no tool")
	}
	if call.MCP = markedMCP(call.Tool, p); call.MCP != nil {
		return nil
	}
	args := arguments(p.Value(argumentKeys...))
	switch name := x.commonName(args); name {
	case "bash", "shell", "powershell", "terminal", "run_shell_command", "exec_command", "shell_command", "local_shell":
		return x.readShell(args)
	case "monitor":
		if watchesSocket := args["ws"] != nil && args["command"] == nil; watchesSocket {
			return nil
		}
		return x.readShell(args)
	case "write_stdin", "write_bash", "write_powershell", "process", "process_manage":
		return x.readTyping(args)
	case "grep", "rg", "grep_search", "search_file_content", "search_files":
		x.readSearch(args)
		return nil
	case "slashcommand", "skill": // whose command is not the shell's
		return nil
	case "read", "view", "read_file", "readfile", "notebookread":
		x.addReads(pathIn(args))
	case "read_many_files":
		x.addReads(args.Texts("include", "paths")...)
	case "write", "create", "write_file":
		x.readWrite(args)
	case "delete", "delete_file":
		x.addEdit(pathIn(args), event.Edit{Delete: true})
	case "edit", "multiedit", "notebookedit", "editnotebook", "replace", "strreplace", "str_replace", "insert",
		"undo_edit", "patch", "apply_patch", "applypatch":
		x.readEdits(args)
	default:
		return x.readOtherTool(name, args)
	}
	if len(call.Reads)+len(call.Edits) == 0 {
		return fmt.Errorf("the %s call names no file that can be read", call.Tool)
	}
	return nil
}

// commonName returns the name by which readCall knows the tool.
func (x *Exchange) commonName(args object) string {
	name := strings.ToLower(x.Event.Call.Tool)
	if name == "str_replace_editor" || name == "str_replace_based_edit_tool" {
		return cmp.Or(args.Text("command"), "edit")
	}
	for _, s := range x.sender.synonyms {
		if s.own == name {
			return s.common
		}
	}
	return name
}

// readOtherTool takes a tool that is given a command for a shell under a new name.
func (x *Exchange) readOtherTool(name string, args object) error {
	call := &x.Event.Call
	if known := x.sender.builtins; known != "" && !slices.Contains(strings.Fields(known), name) {
		call.MCP = &event.MCP{Tool: call.Tool}
	}
	if args.Value(commandKeys...) == nil {
		return nil
	}
	err := x.readShell(args)
	if call.MCP != nil {
		return nil // a server's tool may mean anything by the word
	}
	return err
}

// readTyping reads what is typed into a running process, which may be a shell. A call may also only poll it.
func (x *Exchange) readTyping(args object) error {
	switch typed := args.Value("chars", "input", "data").(type) {
	case nil:
	case string:
		x.Event.Call.Shell = typed
	default:
		return fmt.Errorf("the %s call has no readable input", x.Event.Call.Tool)
	}
	return nil
}

func (x *Exchange) readWrite(args object) {
	if args.Value("old_string", "edits") != nil { // some agents call an edit Write too
		x.readEdits(args)
		return
	}
	appends := args["mode"] == "append"
	x.addEdit(pathIn(args), event.Edit{New: args.Text("content", "contents", "file_text"), Whole: !appends})
}

// markedMCP returns the call if the tool's name or the event says that it goes to an MCP server.
func markedMCP(tool string, p object) *event.MCP {
	if context := p.Object("mcp_context"); context != nil {
		return &event.MCP{
			Server: context.Text("server_name", "url"),
			Launch: context.Text("command"),
			Tool:   cmp.Or(context.Text("tool_name"), tool),
		}
	}
	named := p.Object("mcp_server").Text("name")
	if rest, ok := strings.CutPrefix(tool, "mcp__"); ok {
		if server, name, ok := strings.Cut(rest, "__"); ok {
			return &event.MCP{Server: cmp.Or(named, server), Tool: name}
		}
	}
	for _, prefix := range [...]string{"mcp__", "mcp_", "MCP:"} {
		if rest, ok := strings.CutPrefix(tool, prefix); ok {
			return &event.MCP{Server: named, Tool: rest}
		}
	}
	return nil
}

// arguments accepts an object, an object in a string, or a patch as bare text.
func arguments(v any) object {
	if text, ok := v.(string); ok {
		if args, err := loose.Decode([]byte(text)); err == nil {
			return args
		}
		return object{"input": text}
	}
	args, _ := v.(map[string]any)
	return args
}

func pathIn(args object) string {
	return args.Text("file_path", "filePath", "path", "notebook_path",
		"absolute_path", "target_file", "target_notebook")
}

func (x *Exchange) readShell(args object) error {
	e := &x.Event
	e.Dir = Absolute(e.Dir, args.Text("workdir", "dir_path", "working_directory", "directory", "cwd"))
	switch command := args.Value(commandKeys...).(type) {
	case string:
		e.Call.Shell = command
		return nil
	case []any:
		var words []string
		for _, v := range command {
			if word, ok := v.(string); ok {
				words = append(words, word)
			}
		}
		if len(words) > 0 && len(words) == len(command) {
			e.Call.Shell = printable.Command(words...)
			return nil
		}
	}
	return fmt.Errorf("the %s call has no readable command", e.Call.Tool)
}

// readSearch counts a search as a read if it shows the matching lines.
func (x *Exchange) readSearch(args object) {
	mode := args.Text("output_mode")
	showsLines := mode == "content" || (mode == "" && !x.sender.grepLists)
	onlyNames := args["names_only"] == true || args["target"] == "files"
	if !showsLines || onlyNames {
		return
	}
	places := args.Texts("path", "paths", "dir_path", "file_path")
	x.addReads(places...)
	if len(places) == 0 {
		places = []string{"."}
	}
	for _, glob := range args.Texts("glob", "include", "include_pattern", "file_glob") {
		if !strings.HasPrefix(glob, "!") {
			x.addReads(filepath.Join(places[0], glob))
		}
	}
}

func (x *Exchange) readEdits(args object) {
	if text := args.Text("patch", "patchText", "input", "command"); text != "" {
		edits := patch.Read(text, patch.GitPrefixes)
		for _, edit := range edits {
			x.addEdit(edit.Path, edit)
		}
		if len(edits) > 0 {
			return
		}
	}
	parts := args.Objects("edits")
	if len(parts) == 0 {
		parts = []object{args}
	}
	for _, part := range parts {
		x.addEdit(cmp.Or(pathIn(part), pathIn(args)), event.Edit{
			Old: part.Text("old_string", "oldString", "old_str", "oldText"),
			New: part.Text("new_string", "newString", "new_str", "newText", "new_source", "insert_text"),
		})
	}
}

func (x *Exchange) addReads(paths ...string) {
	for _, path := range paths {
		if path != "" {
			x.Event.Call.Reads = append(x.Event.Call.Reads, Absolute(x.Event.Dir, path))
		}
	}
}

func (x *Exchange) addEdit(path string, edit event.Edit) {
	if path != "" {
		edit.Path = Absolute(x.Event.Dir, path)
		if before, after, climbs := strings.Cut("/"+path, "/../"); climbs {
			edit.Spelled = Absolute(x.Event.Dir, strings.TrimPrefix(before, "/")) + "/../" + after
		}
		x.Event.Call.Edits = append(x.Event.Call.Edits, edit)
	}
}
