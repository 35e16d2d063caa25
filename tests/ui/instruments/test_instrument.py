from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from workstation.ui.instruments.instrument import Instrument
from workstation.ui.instruments.panel import Enlarger, Panel
from workstation.ui.instruments.splitter import RememberedSplitter
from workstation.ui.widgets.parts import column


def plotted(qtbot):
    plot = Instrument("Counts", "Level", "Pixels")
    qtbot.addWidget(plot)
    plot.plot([0, 10], [1, 3], name="=all")
    plot.set_home((0, 10), (0, 4))
    plot.show()
    return plot


def save(qtbot, plot, path):
    plot.ask_to_save()
    dialog = plot.findChildren(QFileDialog)[-1]
    dialog.fileSelected.emit(str(path))
    dialog.close()
    qtbot.waitUntil(path.exists)


def test_the_readout_gives_the_values_under_the_pointer(qtbot):
    plot = plotted(qtbot)
    plot.describe = lambda x, y: f"{x:.0f} {y:.0f}"
    plot.read_at(QPointF(plot.mapFromScene(plot.view.mapViewToScene(QPointF(5, 2)))))
    assert plot.readout.text() == "5 2"


def test_a_plot_is_saved_as_numbers_or_as_a_picture(qtbot, tmp_path):
    plot = plotted(qtbot)
    save(qtbot, plot, tmp_path / "plot.csv")
    assert (tmp_path / "plot.csv").read_text("utf-8-sig").split() == [
        "Curve,Level,Pixels",
        "'=all,0,1",
        "'=all,10,3",
    ]
    save(qtbot, plot, tmp_path / "plot.png")
    assert QImage(str(tmp_path / "plot.png")).width() >= plot.width()


def test_a_panel_fills_its_page_and_goes_back(qtbot):
    page = QWidget()
    qtbot.addWidget(page)
    plots = [Instrument(name) for name in "ab"]
    panels = [Panel(it.name, it, saves=it) for it in plots]
    page.setLayout(column(*panels))
    enlarger = Enlarger(page)
    enlarger.add(*panels)
    page.resize(600, 600)
    page.show()
    panels[1].enlarge.click()
    qtbot.waitUntil(lambda: plots[1].height() > 500)
    enlarger.toggle()
    qtbot.waitUntil(lambda: plots[1].height() < 300)


def test_a_splitter_comes_back_as_it_was_left(qtbot):
    def made():
        splitter = RememberedSplitter("test", Qt.Orientation.Horizontal, [QWidget(), QWidget()], [1, 1])
        qtbot.addWidget(splitter)
        splitter.resize(610, 100)
        splitter.show()
        return splitter

    first = made()
    first.moveSplitter(150, 1)
    qtbot.waitUntil(lambda: made().sizes() == [150, 450])
