# The half in the student's process, and the half in the tool. They share only protocol/.
cudalab_module(debugger-engine OBJECT FOLDERS frames expr queries replay USES checks base)
cudalab_module(debugger STATIC FOLDERS session panes script USES text)
