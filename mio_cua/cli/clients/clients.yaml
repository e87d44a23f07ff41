# The fields are described in table.py. In a path, $APP_SETTINGS is %APPDATA% on Windows,
# ~/Library/Application Support on macOS and $XDG_CONFIG_HOME on Linux.

claude-code:
  title: Claude Code
  docs: https://code.claude.com/docs/en/mcp
  moved_to: [$CLAUDE_CONFIG_DIR/.claude.json]
  files:
    - path: ~/.claude.json
  fixed: {type: stdio}
  reference: "${NAME:-}"
  # No timeout: its own is about 28 hours.

claude-desktop:
  title: Claude Desktop
  docs: https://modelcontextprotocol.io/docs/develop/connect-local-servers
  files:
    # The Store (MSIX) build has a private AppData, whose files hide the ordinary ones.
    - path: $LOCALAPPDATA/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json
      made_if: $LOCALAPPDATA/Packages/Claude_pzs8sxrjxfjjc
    - path: $APP_SETTINGS/Claude/claude_desktop_config.json

cursor:
  title: Cursor
  docs: https://cursor.com/docs/mcp
  files:
    - path: ~/.cursor/mcp.json
  fixed: {type: stdio}
  reference: "${env:NAME}"

windsurf:
  title: Windsurf
  aliases: [devin, devin-desktop, codeium]
  docs: https://docs.devin.ai/desktop/cascade/mcp
  files:
    # Since it became Devin Desktop.
    - {path: $APPDATA/devin/mcp_config.json, made_if: $APPDATA/devin}
    - {path: $XDG_CONFIG_HOME/devin/mcp_config.json, made_if: $XDG_CONFIG_HOME/devin}
    - path: ~/.codeium/windsurf/mcp_config.json
  reference: "${env:NAME}"

codex:
  title: Codex
  aliases: [codex-cli, openai-codex]
  docs: https://developers.openai.com/codex/mcp
  moved_to: [$CODEX_HOME/config.toml]
  files:
    - path: ~/.codex/config.toml
  syntax: toml
  servers: mcp_servers
  names_key: env_vars
  timeouts: {startup_timeout_sec: 60, tool_timeout_sec: 3600}

vscode:
  title: VS Code
  aliases: [code, visual-studio-code]
  docs: https://code.visualstudio.com/docs/agents/reference/mcp-configuration
  moved_to: [$VSCODE_PORTABLE/user-data/User/mcp.json, $VSCODE_APPDATA/Code/User/mcp.json]
  files:
    - path: $APP_SETTINGS/Code/User/mcp.json
  servers: servers
  fixed: {type: stdio}
  reference: "${env:NAME}"

cline:
  title: Cline
  docs: https://docs.cline.bot/mcp/mcp-overview
  moved_to:
    - $CLINE_MCP_SETTINGS_PATH
    - $CLINE_DATA_DIR/settings/cline_mcp_settings.json
    - $CLINE_DIR/data/settings/cline_mcp_settings.json
  files:
    - path: ~/.cline/data/settings/cline_mcp_settings.json
    # The VS Code extension before version 4.
    - path: $APP_SETTINGS/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json
  # No reference: the extension expands ${env:NAME}, but the CLI, which shares the file, doesn't.
  timeouts: {timeout: 3600}

opencode:
  title: OpenCode
  docs: https://opencode.ai/docs/mcp-servers/
  files:
    # The same on Windows. OPENCODE_CONFIG names a further file, and these are still read.
    - {path: $XDG_CONFIG_HOME/opencode/opencode.jsonc, made_if: $XDG_CONFIG_HOME/opencode/opencode.jsonc}
    - path: $XDG_CONFIG_HOME/opencode/opencode.json
  # Version 1's form, which version 2 reads too.
  servers: mcp
  migrated_servers: [mcp, servers]
  fixed: {type: local}
  args_in_command: true
  env_key: environment
  reference: "{env:NAME}"
  timeouts: {timeout: 3600000}

gemini-cli:
  title: Gemini CLI
  aliases: [gemini]
  docs: https://geminicli.com/docs/tools/mcp-server/
  moved_to: [$GEMINI_CLI_HOME/.gemini/settings.json]
  files:
    - path: ~/.gemini/settings.json
  reference: "${NAME}"
  timeouts: {timeout: 3600000}

generic:
  title: MCP
  aliases: [other]
  docs: https://modelcontextprotocol.io/docs/develop/connect-local-servers
