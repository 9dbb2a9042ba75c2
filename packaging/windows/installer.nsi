; A per-user installer, which needs no administrator. build.py defines VERSION, BUNDLE, ICON and OUT.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define NAME "SVM Studio"
!define PROGRAM "$INSTDIR\${NAME}.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\SVMStudio"

Name "${NAME}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be deleted. Its libraries must not be taken from under it.
!macro RemoveProgram
  ${Do}
    Delete "${PROGRAM}"
    ${IfNot} ${FileExists} "${PROGRAM}"
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Please close ${NAME} first." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
  Delete "$INSTDIR\svmstudio.exe"
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro Associate SUFFIX TITLE
  WriteRegStr HKCU "Software\Classes\.${SUFFIX}" "" "SVMStudio.${SUFFIX}"
  WriteRegStr HKCU "Software\Classes\SVMStudio.${SUFFIX}" "" "${TITLE}"
  WriteRegStr HKCU "Software\Classes\SVMStudio.${SUFFIX}\DefaultIcon" "" '"${PROGRAM}",0'
  WriteRegStr HKCU "Software\Classes\SVMStudio.${SUFFIX}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

!macro Dissociate SUFFIX
  DeleteRegKey HKCU "Software\Classes\.${SUFFIX}"
  DeleteRegKey HKCU "Software\Classes\SVMStudio.${SUFFIX}"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"
  !insertmacro Associate svmproj "${NAME} project"
  !insertmacro Associate svmmodel "${NAME} model"
  WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  ${RefreshShellIcons}
SectionEnd

; Only what was installed goes, and the compiled loops. Settings and recovery copies stay.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  RMDir /r "$LOCALAPPDATA\${NAME}\Cache"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  !insertmacro Dissociate svmproj
  !insertmacro Dissociate svmmodel
  DeleteRegKey HKCU "${LISTING}"
  ${RefreshShellIcons}
SectionEnd
