// A JupyterLab extension: a notebook that has lost its kernel gets one before its cells are run.
//
// Left alone, JupyterLab starts a kernel for the first cell of a Run All. The other cells do not wait
// for it: they lose their outputs and are never run, and autosave keeps that.
{
  const connected = (context) => context.session?.kernel?.connectionStatus === "connected";

  const connect = async (context, { sessions, contents }) => {
    await sessions.refreshRunning(); // forgets a kernel that has gone, or says that the server has
    await contents.get("", { content: false }); // with no server this fails, and nothing is cleared
    if (context.hasNoKernel) await context.startKernel();
  };

  const activate = ({ commands, shell, serviceManager }) => {
    const execute = commands.execute.bind(commands);
    let connecting; // a second click waits for the same kernel
    commands.execute = async (id, args) => {
      const context = shell.currentWidget?.sessionContext;
      if (id.startsWith("notebook:run-") && context && !connected(context)) {
        connecting ??= connect(context, serviceManager).finally(() => (connecting = null));
        await connecting;
        if (shell.currentWidget?.sessionContext !== context) return; // she has left the notebook
      }
      return execute(id, args);
    };
  };
  const plugin = { id: "hyperplane-lessons:kernel-first", autoStart: true, activate };

  // JupyterLab loads an extension as a Module Federation container. With no imports, this is one.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["hyperplane-lessons"] = { init() {}, get: async () => () => plugin };
}
