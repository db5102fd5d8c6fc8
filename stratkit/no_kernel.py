"""What widgets say once their kernel is gone. Both `checker` and `sliders` show widgets."""

# A question's cell fails if it is run alone, and so does a figure's in an older notebook.
# Running every cell would give away the questions further down.
HOW_TO_REVIVE = (
    "To use the controls, click this cell and choose "
    "Kernel ▸ Restart Kernel and Run up to Selected Cell."
)

WIDGET_CLASS = "stratkit-widget"  # for the outermost widget of an output

# In a notebook that was opened without its kernel, JupyterLab writes "Error displaying widget:
# model not found", and only then gives the output this class.
_REOPENED = ".jp-OutputArea-output.jupyter-widgets"
# After a restart, JupyterLab leaves the dead widgets in place, and gives each this class.
_RESTARTED = f".{WIDGET_CLASS}.jupyter-widgets-disconnected"

NO_KERNEL_STYLE = f"""
{_REOPENED} {{ visibility: hidden; font-size: 0 }}
{_RESTARTED} > .widget-vbox, {_RESTARTED} > ::before {{ display: none }}
{_REOPENED}::before, {_RESTARTED}::before {{
  content: "{HOW_TO_REVIVE}"; visibility: visible; width: 100%;
  font: var(--jp-content-font-size1) / 1.5 var(--jp-content-font-family);
  color: var(--jp-content-font-color1) }}
"""
